/*
 * mold prefers libc's strong hook to the weak one in stub.c, wherever they
 * stand in the command.  This is a strong one that brings stub.c in.  It is
 * compiled once for each NAME, so that it cannot clash with a hook of the
 * program's own.
 */
int _mon_mark(void);
void NAME(void *function, void *site);

void
NAME(void *function, void *site)
{
	(void)function;
	(void)site;
	_mon_mark();
}
