# `make` builds the example so that it records itself; `make FC=mpifort` builds it for tracerun.
FC = tracefc
FFLAGS = -O2 -g -fopenmp

plate: plate.f90
	$(FC) $(FFLAGS) -o $@ $<

.PHONY: clean
clean:
	rm -f plate plate_model.mod plate.checkpoint
