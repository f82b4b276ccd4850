#include "layout_vector.h"
