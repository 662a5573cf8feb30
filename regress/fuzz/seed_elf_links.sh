# shellcheck shell=sh
# The sections that lead to other files: dwz's two forms, and MiniDebugInfo.
pack le32 sshared b0 i1 i2 >gnu_debugaltlink
pack le32 h5 b0 sshared b0 b4 i1 >debug_sup
pack le32 i1 >gnu_debugdata
for section in gnu_debugaltlink debug_sup gnu_debugdata; do
	objcopy --add-section .$section=$section seeds/elf/stripped \
	    seeds/elf/$section
done
