/*
 * Waits for signals, and passes over any sample that is pending.  A program
 * that calls these is a POSIX program, so libc's other names are safe here.
 */
#include <errno.h>
#include <pthread.h>

#include "guest/linux/linux.h"

/* These are cancellation points. */
static long
wait_once(mon_mask mask, siginfo_t *info, const struct mon_kernel_time *limit)
{
	long result;
	int type;

	/* NOLINTNEXTLINE(cert-pos47-c,concurrency-*) only for the one call */
	pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, &type);
	pthread_testcancel();
	result = MON_CALL(rt_sigtimedwait, &mask, info, limit, sizeof(mask));
	pthread_setcanceltype(type, NULL);
	return result;
}

static long
wait_for(
    const sigset_t *set, siginfo_t *info, const struct mon_kernel_time *limit)
{
	siginfo_t own = {0};
	long number;

	do
		number = wait_once(
		    mon_mask_of(set) & ~MON_LIBC_SIGNALS, &own, limit);
	while (number == MON_SAMPLE_SIGNAL && mon_linux_is_sample(&own));
	/* With this signal taken, a blanket mask need not stop samples. */
	if (number == MON_SAMPLE_SIGNAL && mon_linux_blocks_samples())
		mon_linux_change_mask(SIG_SETMASK, mon_current_mask());
#ifdef __GLIBC__
	if (own.si_code == SI_TKILL) /* as glibc reports raise() */
		own.si_code = SI_USER;
#endif
	if (number > 0 && info != NULL)
		*info = own;
	return number;
}

MON_PUBLIC int
sigtimedwait(const sigset_t *restrict set, siginfo_t *restrict info,
    const struct timespec *restrict limit)
{
	struct mon_kernel_time time = {0, 0};

	MON_COUNT_WRAPPED();
	if (limit != NULL)
		time = (struct mon_kernel_time){
		    limit->tv_sec > INT32_MAX ? INT32_MAX : (long)limit->tv_sec,
		    limit->tv_nsec};
	return (int)mon_linux_checked(
	    wait_for(set, info, limit ? &time : NULL));
}

MON_PUBLIC int
sigwaitinfo(const sigset_t *restrict set, siginfo_t *restrict info)
{
	MON_COUNT_WRAPPED();
	return (int)mon_linux_checked(wait_for(set, info, NULL));
}

MON_PUBLIC int
sigwait(const sigset_t *restrict set, int *restrict number)
{
	long result;

	MON_COUNT_WRAPPED();
	while ((result = wait_for(set, NULL, NULL)) == -EINTR)
		continue;
	if (result < 0)
		return (int)-result;
	*number = (int)result;
	return 0;
}
