CFLAGS = -O -p -fomit-frame-pointer
OBJS = tally.o

tally: $(OBJS) libadd.a
	cc $(CFLAGS) -o tally $(OBJS) libadd.a -lm -lc

libadd.a: add.o
	ar rc libadd.a add.o
	ranlib libadd.a
