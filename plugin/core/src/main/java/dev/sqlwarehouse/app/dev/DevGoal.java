package dev.sqlwarehouse.app.dev;

import static java.util.stream.Collectors.toCollection;

import dev.sqlwarehouse.app.goals.NodeExecutor;
import dev.sqlwarehouse.app.goals.NodeGoal;
import dev.sqlwarehouse.diagnostic.Log;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Cancellation;
import dev.sqlwarehouse.manifest.Check;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.manifest.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Builds and tests what each save changes, until it is stopped. It is connected only while it does. */
public final class DevGoal {
    private final Path directory;
    private final Function<Recompiler, NodeGoal> cycles;
    private final Log log;
    private final Recompiler compiler = new Recompiler();
    /** These are the saved files that no run has yet taken in, because the project did not compile or the warehouse was closed. */
    private final Set<String> saved = new HashSet<>();

    private final Set<String> failing = new HashSet<>();
    private Optional<Manifest> last = Optional.empty();

    /** {@code cycles} gives each save's goal, at its own instant. */
    public DevGoal(Path directory, Function<Recompiler, NodeGoal> cycles, Log log) {
        this.directory = directory;
        this.cycles = cycles;
        this.log = log;
    }

    /** Stops after {@code most} saves, unless that is 0. */
    public void execute(int most, Cancellation cancellation) {

        try (var saves = new Saves(directory);
                var unused = cancellation.onCancel(saves::close)) {
            FileStamps files = saves.now();
            compiler.see(files);
            surviving(this::start);
            for (int cycle = 0; most == 0 || cycle < most; cycle++) {
                log.info("Waiting for a save; Ctrl-C stops");
                Optional<FileStamps> next = saves.after(files);
                if (next.isEmpty()) {
                    return;
                }
                Set<String> paths = next.get().changedSince(files);
                log.info("Changed: " + paths.iterator().next()
                        + (paths.size() > 1 ? " and " + (paths.size() - 1) + " more" : ""));
                saved.addAll(paths);
                files = next.get();
                compiler.see(files);
                surviving(this::build);
            }
        } catch (IOException failure) {
            throw new WarehouseException("cannot watch " + directory + ": " + failure.getMessage(), "");
        }
    }

    private void surviving(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException thrown) {
            log.write(Log.Level.ERROR, WarehouseException.of(thrown).getMessage());
        }
    }

    private void start() {
        NodeGoal goal = cycles.apply(compiler);
        Manifest manifest = goal.compile();
        last = Optional.of(manifest);
        // A wrong login shows now, and the first save finds the classes loaded.
        goal.connector().state(manifest);
    }

    private void build() {
        NodeGoal goal = cycles.apply(compiler);

        Manifest manifest = goal.compile();
        List<Node> changed =
                manifest.nodes().values().stream().filter(this::isChanged).toList();
        Set<String> picked = withTests(manifest, changed);
        picked.retainAll(goal.selector().pick(manifest));
        changed.stream()
                .filter(node -> node instanceof Snapshot || node instanceof Pipe)
                .forEach(node -> log.info(node.name() + " is a " + node.kind() + ", which warehouse:dev never runs"));
        if (picked.isEmpty()) {
            log.info("The project compiles, and there is nothing to build");
        } else {
            NodeExecutor.Report report = goal.executor().run(manifest, picked, goal.listener());
            failing.removeAll(picked);
            report.results().stream()
                    .filter(result -> !result.status().isSuccess())
                    .forEach(result -> failing.add(result.node().id()));
            log.write(report.succeeded() ? Log.Level.INFO : Log.Level.ERROR, report.verdict());
        }
        last = Optional.of(manifest);
        saved.clear();
    }

    private boolean isChanged(Node node) {
        String file = node.info().location().path();
        boolean hasOwnFile = node.info().location().line() == 0;
        return (saved.contains(file) && (hasOwnFile || last.isEmpty()))
                || last.filter(before -> !before.nodes().containsKey(node.id())
                                || !before.node(node.id())
                                        .info()
                                        .fingerprint()
                                        .equals(node.info().fingerprint()))
                        .isPresent();
    }

    /** A failure further down, or one that a changed test caused, is tried again, since the change may be its cure. */
    private Set<String> withTests(Manifest manifest, List<Node> changed) {
        Set<String> ids = changed.stream().map(Node::id).collect(toCollection(HashSet::new));
        Stream<Node> gone = last.stream()
                .flatMap(before -> before.nodes().values().stream())
                .filter(node -> !manifest.nodes().containsKey(node.id()));
        List<String> heldBack = Stream.concat(changed.stream(), gone)
                .filter(Check.class::isInstance)
                .flatMap(test -> test.info().parents().stream())
                .filter(id -> failing.contains(id) && manifest.nodes().containsKey(id))
                .toList();
        ids.addAll(heldBack);
        manifest.dag().withDescendants(List.copyOf(ids), Integer.MAX_VALUE).stream()
                .filter(failing::contains)
                .forEach(ids::add);
        ids.removeIf(id -> manifest.node(id) instanceof Snapshot
                || manifest.node(id) instanceof Pipe
                || manifest.node(id) instanceof Source);
        ids.addAll(manifest.all(Check.class).stream()
                .filter(test -> test.owner()
                        .map(ids::contains)
                        .orElseGet(() -> test.info().parents().stream().anyMatch(ids::contains)))
                .map(Node::id)
                .toList());
        ids.removeIf(id -> !manifest.node(id).runs());
        return ids;
    }
}
