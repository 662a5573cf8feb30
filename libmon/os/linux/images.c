/* Has glibc find the image at an address, which it does without a lock. */
#include <dlfcn.h>
#include <link.h>

#include "os/unix/elf.h"

#if MON_LIBC_FINDS_IMAGES
bool
mon_os_find_image(uintptr_t address, struct mon_os_image *image)
{
	struct dl_find_object object;
	struct dl_phdr_info info = {0};

	if (_dl_find_object((void *)address, &object) != 0)
		return false;
	info.dlpi_name = object.dlfo_link_map->l_name;
	return mon_unix_find_segments(
		   (uintptr_t)object.dlfo_map_start, &info) &&
	    mon_unix_describe(&info, image);
}

bool
mon_os_image_stays(uintptr_t address, const void *index)
{
	struct dl_find_object object;

	return _dl_find_object((void *)address, &object) == 0 &&
	    object.dlfo_eh_frame == index;
}
#endif
