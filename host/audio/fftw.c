/* The Fourier transform that analyzer/signal/fft.h asks of its host, done by FFTW. */
#include <fftw3.h>
#include <pthread.h>

#include "analyzer/signal/fft.h"

/* In FFTW only the running of a plan is thread-safe. */
static pthread_mutex_t planner_lock = PTHREAD_MUTEX_INITIALIZER;

wb_host_fft_plan *wb_host_fft_create(size_t size, float *input, float *output) {
    /* The plan is estimated, because a measured one may differ from run to run, and its bits with it. */
    const unsigned flags = FFTW_ESTIMATE | FFTW_DESTROY_INPUT;
    pthread_mutex_lock(&planner_lock);
    fftwf_plan plan =
        fftwf_plan_dft_1d((int)size, (fftwf_complex *)input, (fftwf_complex *)output, FFTW_FORWARD, flags);
    pthread_mutex_unlock(&planner_lock);
    return (wb_host_fft_plan *)plan;
}

void wb_host_fft_run(wb_host_fft_plan *plan) {
    fftwf_execute((fftwf_plan)plan);
}

void wb_host_fft_destroy(wb_host_fft_plan *plan) {
    pthread_mutex_lock(&planner_lock);
    fftwf_destroy_plan((fftwf_plan)plan);
    pthread_mutex_unlock(&planner_lock);
}
