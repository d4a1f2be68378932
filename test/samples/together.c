#include "test/samples/sampled.h"
