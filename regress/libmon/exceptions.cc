// clang calls no exit hook for the frames that an exception unwinds.
#include <unistd.h>

extern "C" {

void
descend(int depth)
{
	if (depth == 1)
		throw depth;
	descend(depth - 1);
}

void
afterwards()
{
	usleep(50000);
}

void
catch_often()
{
	for (int i = 0; i < 1000; i++) {
		try {
			descend(10);
		} catch (int) {
		}
	}
	afterwards();
}
}

int
main()
{
	catch_often();
}
