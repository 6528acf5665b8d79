package dev.sqlwarehouse.app;

import dev.sqlwarehouse.api.Listener;
import dev.sqlwarehouse.api.NodeProgress;
import dev.sqlwarehouse.api.NodeResult;
import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.Secrets;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.report.TerminalText;
import dev.sqlwarehouse.run.Outcome;
import dev.sqlwarehouse.run.queue.Progress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Tells a listener of the public API what a goal does, with every secret masked, and keeps each node's result. */
final class Reporter implements Progress, Log {
    private final Listener listener;
    private final Secrets secrets;
    private final Map<String, NodeResult> results = new LinkedHashMap<>();

    private volatile Optional<Manifest> manifest = Optional.empty();

    Reporter(Listener listener, Secrets secrets) {
        this.listener = listener;
        this.secrets = secrets;
    }

    @Override
    public void write(Log.Level level, String message) {
        var own = dev.sqlwarehouse.api.Level.valueOf(level.name());
        if (own.compareTo(listener.threshold()) >= 0) {
            listener.message(own, TerminalText.inert(secrets.mask(message)));
        }
    }

    @Override
    public void starting(Manifest running) {
        manifest = Optional.of(running);
    }

    @Override
    public void started(Node node) {
        listener.nodeStarted(secrets.maskName(node.id()));
    }

    @Override
    public void stillRunning(Node node, Duration elapsed, Phase phase, OptionalInt percent) {
        listener.nodeRunning(new NodeProgress(secrets.maskName(node.id()), elapsed, phase, percent));
    }

    @Override
    public void finished(dev.sqlwarehouse.run.NodeResult ended, int done, int total) {
        Outcome outcome = ended.outcome();
        var result = new NodeResult(
                secrets.maskName(ended.node().id()),
                secrets.maskName(manifest.map(running -> running.provenance().idOf(ended.node(), running))
                        .orElse(ended.node().id())),
                secrets.maskName(ended.node().name()),
                ended.node().kind().word(),
                ended.status(),
                outcome.rows(),
                secrets.mask(outcome.detail()),
                secrets.mask(outcome.message()),
                ended.started(),
                ended.took(),
                ended.phases());
        synchronized (results) {
            results.remove(result.nodeId());
            results.put(result.nodeId(), result);
        }
        listener.nodeFinished(result);
    }

    List<NodeResult> results() {
        synchronized (results) {
            return List.copyOf(results.values());
        }
    }
}
