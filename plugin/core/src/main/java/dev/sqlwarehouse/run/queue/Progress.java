package dev.sqlwarehouse.run.queue;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.run.NodeResult;
import java.time.Duration;
import java.util.OptionalInt;

/** Hears of a run as it goes, always on the thread that started it. */
public interface Progress {
    Progress UNHEARD = new Progress() {};

    default void starting(Manifest manifest) {}

    default void started(Node node) {}

    default void finished(NodeResult result, int done, int total) {}

    default void stillRunning(Node node, Duration elapsed, Phase phase, OptionalInt percent) {}

    default Progress and(Progress other) {
        Progress first = this;
        return new Progress() {
            @Override
            public void starting(Manifest manifest) {
                first.starting(manifest);
                other.starting(manifest);
            }

            @Override
            public void started(Node node) {
                first.started(node);
                other.started(node);
            }

            @Override
            public void finished(NodeResult result, int done, int total) {
                first.finished(result, done, total);
                other.finished(result, done, total);
            }

            @Override
            public void stillRunning(Node node, Duration elapsed, Phase phase, OptionalInt percent) {
                first.stillRunning(node, elapsed, phase, percent);
                other.stillRunning(node, elapsed, phase, percent);
            }
        };
    }
}
