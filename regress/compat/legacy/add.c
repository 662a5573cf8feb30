int total;
char *last;
int check();

add(n)
{
	last = &total;
	check(n, last);
	total += n;
	return;
}

check(n, where)
char *where;
{
	return n;
}
