#pragma once
#include <cstdlib>
inline int knob(const char* name, int usual) {
    const char* text = std::getenv(name);
    return text ? std::atoi(text) : usual;
}
#ifndef BOX_BYTES
#define BOX_BYTES 192
#endif
#ifndef BOX_THREADS
#define BOX_THREADS 512
#endif
#ifndef MAP_ROWS
#define MAP_ROWS 2
#endif
#ifndef SOBEL_ROWS
#define SOBEL_ROWS 8
#endif
#ifndef SOBEL_COLUMNS
#define SOBEL_COLUMNS 8
#endif
#ifndef ROTATE_TILE
#define ROTATE_TILE 64
#endif
