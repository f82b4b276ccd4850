#ifndef LAYOUT_H
#define LAYOUT_H

#define KEPT_ROWS ML_K

#endif
