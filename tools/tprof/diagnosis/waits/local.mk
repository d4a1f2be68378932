TPROF_SOURCES += tools/tprof/diagnosis/waits/blame.c tools/tprof/diagnosis/waits/calls.c \
	tools/tprof/diagnosis/waits/calls.h tools/tprof/diagnosis/waits/causes.c \
	tools/tprof/diagnosis/waits/causes.h tools/tprof/diagnosis/waits/command.c \
	tools/tprof/diagnosis/waits/command.h tools/tprof/diagnosis/waits/critical_path.c \
	tools/tprof/diagnosis/waits/find_wait.c tools/tprof/diagnosis/waits/ideal_network.c \
	tools/tprof/diagnosis/waits/match.c tools/tprof/diagnosis/waits/match.h \
	tools/tprof/diagnosis/waits/match_collectives.c tools/tprof/diagnosis/waits/match_messages.c \
	tools/tprof/diagnosis/waits/requests.c tools/tprof/diagnosis/waits/reservoir.c \
	tools/tprof/diagnosis/waits/reservoir.h tools/tprof/diagnosis/waits/sums.c \
	tools/tprof/diagnosis/waits/waits.c tools/tprof/diagnosis/waits/waits.h \
	tools/tprof/diagnosis/waits/lane_counts.c tools/tprof/diagnosis/waits/match_lanes.c \
	tools/tprof/diagnosis/waits/call_samples.c tools/tprof/diagnosis/waits/estimate.c \
	tools/tprof/diagnosis/waits/estimate.h tools/tprof/diagnosis/waits/slice_times.c \
	tools/tprof/diagnosis/waits/slice_times.h tools/tprof/diagnosis/waits/sums.h \
	tools/tprof/diagnosis/waits/survey.c tools/tprof/diagnosis/waits/windows.c \
	tools/tprof/diagnosis/waits/call_gaps.c tools/tprof/diagnosis/waits/collector.h
TPROF_SOURCES += tools/tprof/diagnosis/waits/cause_weights.c tools/tprof/diagnosis/waits/cause_weights.h \
	tools/tprof/diagnosis/waits/sampled_causes.c tools/tprof/diagnosis/waits/sampled_causes.h
TPROF_SOURCES += tools/tprof/diagnosis/waits/sample_evidence.c \
	tools/tprof/diagnosis/waits/sample_evidence.h tools/tprof/diagnosis/waits/parties.c \
	tools/tprof/diagnosis/waits/parties.h tools/tprof/diagnosis/waits/cut_causes.c \
	tools/tprof/diagnosis/waits/cut_causes.h tools/tprof/diagnosis/waits/excesses.c \
	tools/tprof/diagnosis/waits/excesses.h tools/tprof/diagnosis/waits/workers.c
TPROF_SOURCES += tools/tprof/diagnosis/waits/roles.c tools/tprof/diagnosis/waits/roles.h \
	tools/tprof/diagnosis/waits/polls.c tools/tprof/diagnosis/waits/syncs.c \
	tools/tprof/diagnosis/waits/match_syncs.c tools/tprof/diagnosis/waits/match_syncs.h \
	tools/tprof/diagnosis/waits/match_meetings.c tools/tprof/diagnosis/waits/meeting.c \
	tools/tprof/diagnosis/waits/match_epochs.c tools/tprof/diagnosis/waits/match_locks.c \
	tools/tprof/diagnosis/waits/match_progress.c
