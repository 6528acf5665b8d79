package dev.sqlwarehouse.run.queue;

import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.run.NodeResult;
import java.time.Duration;

/** Hears of a run as it goes, always on the thread that started it. */
public interface Progress {
    Progress UNHEARD = new Progress() {
        @Override
        public void finished(NodeResult result, int done, int total) {}

        @Override
        public void stillRunning(Node node, Duration elapsed) {}
    };

    void finished(NodeResult result, int done, int total);

    void stillRunning(Node node, Duration elapsed);
}
