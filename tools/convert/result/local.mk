CONVERT_SOURCES += tools/convert/result/finish.c tools/convert/result/finish.h \
	tools/convert/result/spool_scan.c tools/convert/result/spool_scan.h
