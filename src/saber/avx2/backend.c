#include "backend_vector.h"
