package io.fluxfit.engine;

import io.fluxfit.inference.Assessor;
import io.fluxfit.solve.Workspace;

/** The buffers that some keys share. Keys of different lanes can be solved at the same time. */
record Lane(Workspace workspace, Assessor assessor) {}
