/* The Fourier transform that analyzer/signal/fft.h asks of its host, done by KissFFT.
 *
 * KissFFT uses SSE only to run four transforms side by side. So the input is dealt into four quarters, value
 * i going to quarter i % 4, and one radix-4 step then joins their transforms into the whole. */
#include <assert.h>
#include <kiss_fft.h>

#include "analyzer/signal/fft.h"
#include "base/memory.h"

struct wb_host_fft_plan {
    size_t size;
    const float *input;
    float *output;
    kiss_fft_cfg kiss;
    /* With SSE, each has size / 4 items. */
    kiss_fft_cpx *quarters; /* a quarter in each lane */
    kiss_fft_cpx *spectra;  /* their transforms */
    kiss_fft_cpx *twiddles; /* by which each lane of those is turned */
};

static kiss_fft_cfg plan_kiss(size_t size) {
    size_t bytes = 0;
    kiss_fft_alloc((int)size, 0, NULL, &bytes);
    return kiss_fft_alloc((int)size, 0, wb_allocate(bytes, 1), &bytes);
}

#ifdef USE_SIMD

enum { LANES = 4 };

static void prepare(wb_host_fft_plan *plan) {
    size_t quarter = plan->size / LANES;
    assert(quarter % LANES == 0);
    plan->kiss = plan_kiss(quarter);
    plan->quarters = WB_NEW(kiss_fft_cpx, quarter);
    plan->spectra = WB_NEW(kiss_fft_cpx, quarter);
    plan->twiddles = WB_NEW(kiss_fft_cpx, quarter);
    for (size_t bin = 0; bin < quarter; bin++)
        for (size_t lane = 0; lane < LANES; lane++) {
            double angle = -2 * M_PI * (double)(bin * lane) / (double)plan->size;
            plan->twiddles[bin].r[lane] = (float)cos(angle);
            plan->twiddles[bin].i[lane] = (float)sin(angle);
        }
}

static void deal_quarters(const wb_host_fft_plan *plan) {
    for (size_t i = 0; i < plan->size / LANES; i++) {
        __m128 low = _mm_load_ps(plan->input + 2 * LANES * i);
        __m128 high = _mm_load_ps(plan->input + 2 * LANES * i + LANES);
        plan->quarters[i].r = _mm_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
        plan->quarters[i].i = _mm_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
    }
}

static void store_four_bins(float *output, __m128 real, __m128 imaginary) {
    _mm_store_ps(output, _mm_unpacklo_ps(real, imaginary));
    _mm_store_ps(output + LANES, _mm_unpackhi_ps(real, imaginary));
}

/* Makes four bins, from `first` on, in each quarter of the output. */
static void join_four_bins(const wb_host_fft_plan *plan, size_t first) {
    __m128 real[LANES];
    __m128 imaginary[LANES];
    for (size_t i = 0; i < LANES; i++) {
        kiss_fft_cpx value = plan->spectra[first + i];
        kiss_fft_cpx twiddle = plan->twiddles[first + i];
        real[i] = value.r * twiddle.r - value.i * twiddle.i;
        imaginary[i] = value.r * twiddle.i + value.i * twiddle.r;
    }
    /* From a bin in each vector to a quarter in each. */
    _MM_TRANSPOSE4_PS(real[0], real[1], real[2], real[3]);
    _MM_TRANSPOSE4_PS(imaginary[0], imaginary[1], imaginary[2], imaginary[3]);

    kiss_fft_cpx even_sum = {real[0] + real[2], imaginary[0] + imaginary[2]};
    kiss_fft_cpx even_difference = {real[0] - real[2], imaginary[0] - imaginary[2]};
    kiss_fft_cpx odd_sum = {real[1] + real[3], imaginary[1] + imaginary[3]};
    kiss_fft_cpx odd_difference = {real[1] - real[3], imaginary[1] - imaginary[3]};
    float *output = plan->output + 2 * first;
    size_t step = 2 * plan->size / LANES;
    store_four_bins(output, even_sum.r + odd_sum.r, even_sum.i + odd_sum.i);
    store_four_bins(output + step, even_difference.r + odd_difference.i,
                    even_difference.i - odd_difference.r);
    store_four_bins(output + 2 * step, even_sum.r - odd_sum.r, even_sum.i - odd_sum.i);
    store_four_bins(output + 3 * step, even_difference.r - odd_difference.i,
                    even_difference.i + odd_difference.r);
}

void wb_host_fft_run(wb_host_fft_plan *plan) {
    deal_quarters(plan);
    kiss_fft(plan->kiss, plan->quarters, plan->spectra);
    for (size_t first = 0; first < plan->size / LANES; first += LANES)
        join_four_bins(plan, first);
}

#else

static void prepare(wb_host_fft_plan *plan) {
    plan->kiss = plan_kiss(plan->size);
}

void wb_host_fft_run(wb_host_fft_plan *plan) {
    kiss_fft(plan->kiss, (const kiss_fft_cpx *)plan->input, (kiss_fft_cpx *)plan->output);
}

#endif

wb_host_fft_plan *wb_host_fft_create(size_t size, float *input, float *output) {
    assert(input != output); /* for which KissFFT would allocate */
    wb_host_fft_plan *plan = WB_NEW(wb_host_fft_plan, 1);
    *plan = (wb_host_fft_plan){.size = size, .input = input, .output = output};
    prepare(plan);
    return plan;
}

void wb_host_fft_destroy(wb_host_fft_plan *plan) {
    wb_free(plan->kiss);
    wb_free(plan->quarters);
    wb_free(plan->spectra);
    wb_free(plan->twiddles);
    wb_free(plan);
}
