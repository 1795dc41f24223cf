# LibRaw and libheif: those that installer/bootstrap has fetched, or else the system's.
set(WARPSHOP_DECODERS ${PROJECT_SOURCE_DIR}/build/decoders CACHE PATH "Where to look first for LibRaw and libheif")
file(GLOB fetched CONFIGURE_DEPENDS ${WARPSHOP_DECODERS}/lib/*.so.*)

function(find_decoder name library header)
  find_library(location ${library} HINTS ${WARPSHOP_DECODERS}/lib REQUIRED NO_CACHE)
  find_path(headers ${header} HINTS ${WARPSHOP_DECODERS}/include REQUIRED NO_CACHE)
  add_library(decoder::${name} SHARED IMPORTED GLOBAL)
  set_target_properties(decoder::${name} PROPERTIES IMPORTED_LOCATION ${location} INTERFACE_INCLUDE_DIRECTORIES ${headers})
endfunction()
find_decoder(raw raw_r libraw/libraw.h)
find_decoder(heif heif libheif/heif.h)

if(fetched)
  set(CMAKE_INSTALL_RPATH $ORIGIN/../lib/warpshop)
  set(CMAKE_INSTALL_RPATH ${CMAKE_INSTALL_RPATH} PARENT_SCOPE)
  install(FILES ${fetched} DESTINATION lib/warpshop)
  install(DIRECTORY ${WARPSHOP_DECODERS}/licences DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/warpshop)
endif()
