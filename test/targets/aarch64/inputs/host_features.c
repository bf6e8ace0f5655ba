// Prints the features that the loader finds on this processor.
#include "codegen/targets/aarch64/encoding.h"
#include "codegen/targets/aarch64/generated.h"

#include <stdio.h>

int main(void) {
    Features found = aarch64_linking.host_features();
    printf("dotprod %d, fullfp16 %d, i8mm %d, sve2 %d\n", !!(found & FEATURE_DOTPROD), !!(found & FEATURE_FULLFP16),
           !!(found & FEATURE_I8MM), !!(found & FEATURE_SVE2));
}
