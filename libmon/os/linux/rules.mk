include libmon/os/unix/rules.mk
