#include "ecotone.h"

const char* ecotone_version() { return ECOTONE_VERSION; }
