CONVERT_SOURCES += tools/convert/result/cleanup.c tools/convert/result/cleanup.h \
	tools/convert/result/finish.c tools/convert/result/finish.h tools/convert/result/import.c \
	tools/convert/result/import.h tools/convert/result/install.c tools/convert/result/install.h \
	tools/convert/result/lock.c tools/convert/result/lock.h tools/convert/result/spool_scan.c \
	tools/convert/result/spool_scan.h tools/convert/result/scratch.c tools/convert/result/scratch.h \
	tools/convert/result/owner.c tools/convert/result/owner.h
CONVERT_SOURCES += tools/convert/result/same_launch.c tools/convert/result/same_launch.h
CONVERT_SOURCES += tools/convert/result/absent.c tools/convert/result/absent.h
CONVERT_SOURCES += tools/convert/result/summary.c tools/convert/result/summary.h
