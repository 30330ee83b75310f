#pragma once
#ifndef COMBINE
#define COMBINE(a, x, place) ((a) * (x) + (place) + OFFSET)
#include "combine.h"
#endif
