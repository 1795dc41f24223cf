find_package(GTest REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)

foreach(suite IN ITEMS gpu app threads ui fuzz docs installer)
  add_subdirectory(${suite})
endforeach()
