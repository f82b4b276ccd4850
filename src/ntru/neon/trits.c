#include "trits_serial.h"
