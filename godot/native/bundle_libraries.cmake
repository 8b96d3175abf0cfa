# Copies the shared libraries that LIBRARY needs, and that a player's system may lack, into FOLDER.
file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER})
file(GET_RUNTIME_DEPENDENCIES MODULES ${LIBRARY}
  RESOLVED_DEPENDENCIES_VAR libraries
  PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|[a-z]*san)\\.so")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(COPY_FILE ${library} ${FOLDER}/${name})
endforeach()
