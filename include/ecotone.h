/* Ecotone's C API. */
#ifndef ECOTONE_H
#define ECOTONE_H

#if !defined(ECOTONE_BUILDING_C)
#define ECOTONE_API
#elif defined(_WIN32)
#define ECOTONE_API __declspec(dllexport)
#else
#define ECOTONE_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** Of the library that is loaded, such as "0.1.0". */
ECOTONE_API const char* ecotone_version(void);

#ifdef __cplusplus
}
#endif

#endif
