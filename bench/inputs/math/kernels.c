// The peer's side of kernels.vir, for clang -O2 -ffast-math -fveclib=libmvec. The names there start with `our_`.
#include <math.h>

void softmax(float *restrict out, const float *restrict x, const float *unused, long n) {
    float most = x[0], sum = 0;
    for (long i = 0; i < n; i++) most = fmaxf(most, x[i]);
    for (long i = 0; i < n; i++) sum += out[i] = expf(x[i] - most);
    for (long i = 0; i < n; i++) out[i] /= sum;
}

void gelu_by_erf(float *restrict out, const float *restrict x, const float *unused, long n) {
    for (long i = 0; i < n; i++) out[i] = 0.5F * x[i] * (1 + erff(0.70710678F * x[i]));
}

// The usual approximation, with its tanh written as an exp, which clang can vectorize.
void gelu_by_exp(float *restrict out, const float *restrict x, const float *unused, long n) {
    for (long i = 0; i < n; i++) out[i] = x[i] / (1 + expf(x[i] * (-1.5957691F - 0.071354816F * x[i] * x[i])));
}

// Formula 26.2.17 of Abramowitz and Stegun.
static float normal_distribution(float d) {
    float t = 1 / (1 + 0.2316419F * fabsf(d));
    float sum = t * (0.12741480F + t * (-0.14224837F + t * (0.71070687F + t * (-0.72657601F + t * 0.53070271F))));
    float tail = expf(-0.5F * d * d) * sum;
    return d > 0 ? 1 - tail : tail;
}

// A call with the strike 100, at the rate 0.02 and the volatility 0.3.
void black_scholes(float *restrict out, const float *restrict price, const float *restrict years, long n) {
    for (long i = 0; i < n; i++) {
        float spread = 0.3F * sqrtf(years[i]), d = (logf(price[i] * 0.01F) + 0.065F * years[i]) / spread;
        out[i] = price[i] * normal_distribution(d) - 100 * expf(-0.02F * years[i]) * normal_distribution(d - spread);
    }
}
