package dev.tokenband.internal.run.compare;

import dev.tokenband.internal.host.telemetry.Machines;
import java.util.List;

/** What a comparison reads from the machine. Tests simulate it. */
interface HostResources {
  HostResources REAL =
      new HostResources() {
        @Override
        public double seconds() {
          return System.nanoTime() / 1e9;
        }

        @Override
        public long availableMib() {
          return Machines.availableMemoryMib();
        }

        @Override
        public List<Machines.GpuMemory> gpuMemory() {
          return Machines.gpuMemory();
        }
      };

  /** A monotonic clock. */
  double seconds();

  long availableMib();

  List<Machines.GpuMemory> gpuMemory();
}
