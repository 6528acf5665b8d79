package dev.sqlwarehouse.materialize.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.lineage.LogicTracer;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.manifest.Snapshot;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.state.BuiltLogic;
import dev.sqlwarehouse.state.NodeLogic;
import dev.sqlwarehouse.state.Position;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.RunHistory;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Tells an incremental model which changes of logic have reached it since it last ran. Seeds and sources hold data, not logic, so each stands for itself wherever it lies. */
public final class LogicChanges {
    /** In an incremental model's position, while it has rows of logic that is no longer the project's. */
    public static final String HOLDS_OLD_ROWS = "holds old rows";

    private static final String AWAITED = "awaited ";
    private static final String REWOUND = "rewound ";
    private static final String OWN = "own id";
    private static final int MOST_NAMED = 5;

    /**
     * What has changed for one model.
     *
     * @param seen the versions that the model now reads, and its own, to be given back next time
     * @param ownIsSame whether its own SQL gives what it gave, as after a change of layout
     * @param upstream what has happened above it that reaches it, in words; else empty
     */
    public record Found(Position seen, boolean ownIsSame, String upstream) {}

    private final Manifest manifest;
    private final Set<String> selected;
    private final RunHistory history;
    private final Positions positions;
    private final BuiltLogic store;
    private final LogicTracer today;
    private final Map<String, Found> found = new ConcurrentHashMap<>();

    public LogicChanges(
            Manifest manifest, Set<String> selected, RunHistory history, Positions positions, BuiltLogic store) {
        this.manifest = manifest;
        this.selected = selected;
        this.history = history;
        this.positions = positions;
        this.store = store;
        this.today = new LogicTracer(this::current, id -> Optional.empty(), Optional::of, Map.of());
    }

    /** The step by which the models below a snapshot hear that it has been rewound. */
    public static Step noteRewind(Positions positions, Snapshot snapshot, Instant now) {
        return positions.move(
                REWOUND + snapshot.id(), Position.NONE.with("at", DateTimeFormatter.ISO_INSTANT.format(now)));
    }

    public boolean isAsBuilt(Node node) {
        return history.isCurrent(node);
    }

    public Found since(Position seen, Model model, BuildTarget target) {
        return Optional.ofNullable(found.get(model.id())).orElseGet(() -> {
            Found now = compare(respelled(seen), model, target);
            found.put(model.id(), now);
            return now;
        });
    }

    /** An earlier release spelled the fingerprint of the same version another way. */
    private Position respelled(Position seen) {
        Map<String, String> versions = new TreeMap<>(seen.values());
        versions.replaceAll((id, stored) -> manifest.nodes().containsKey(id)
                        && manifest.node(id).info().definition().matches(stored)
                ? manifest.node(id).info().fingerprint()
                : stored);
        return new Position(versions);
    }

    private Found compare(Position seen, Model model, BuildTarget target) {
        List<Buildable> above = manifest.dag().withAncestors(List.of(model.id()), Integer.MAX_VALUE).stream()
                .map(manifest::node)
                .flatMap(node -> node instanceof Buildable built
                                && !built.isEphemeral()
                                && !built.queries().isEmpty()
                        ? Stream.of(built)
                        : Stream.empty())
                .toList();
        Map<String, String> now = new TreeMap<>(Map.of(OWN, model.id()));
        List<String> events = new ArrayList<>();
        for (Buildable node : above) {
            String before = seen.get(node.id());
            String fingerprint = node.info().fingerprint();
            now.put(
                    node.id(),
                    before.isEmpty()
                                    || before.equals(fingerprint)
                                    || node.id().equals(model.id())
                                    || hasArrived(node, above, model)
                            ? fingerprint
                            : before);
            String rewind = positions.of(REWOUND + node.id()).get("at");
            String heard = seen.get(REWOUND + node.id());

            if (!rewind.isEmpty()
                    && !rewind.equals(heard)
                    && mayKeepRewoundRows(manifest, model, node)
                    && isPassedOn(node, above, model, builtAfter(rewind))) {
                now.put(REWOUND + node.id(), rewind);
                events.add(node.name() + " was rewound");
            } else if (!heard.isEmpty()) {
                now.put(REWOUND + node.id(), heard);
            }
            if (!seen.get(AWAITED + node.id()).isEmpty()) {
                if (!holdsOldRows(node) && isPassedOn(node, above, model, builtSince(node))) {
                    events.add(node.name() + " was rebuilt");
                } else {
                    now.put(AWAITED + node.id(), "true");
                }
            }
        }
        Found changes = seen.equals(Position.NONE) || seen.equals(new Position(now))
                ? new Found(new Position(now), false, "")
                : trace(seen, now, above, events, model, target);
        if (seen.equals(Position.NONE) || !changes.upstream().isEmpty()) {
            // The change has only half arrived, and comes again when that table is rebuilt.
            above.stream()
                    .filter(node -> !node.id().equals(model.id()) && holdsOldRows(node))
                    .forEach(node -> now.put(AWAITED + node.id(), "true"));
        }
        return new Found(new Position(now), changes.ownIsSame(), changes.upstream());
    }

    private boolean holdsOldRows(Buildable node) {
        return !positions.of(node.relation()).get(HOLDS_OLD_ROWS).isEmpty();
    }

    /** A stream hands on the rows that a rewind took away, so only what is read another way counts. */
    public static boolean mayKeepRewoundRows(Manifest manifest, Model model, Buildable snapshot) {
        Set<String> below = manifest.dag().withDescendants(List.of(snapshot.id()), Integer.MAX_VALUE);
        return model.streams().isEmpty()
                || model.incrementalQuery().sql().tablesRead().stream().anyMatch(below::contains);
    }

    private Found trace(
            Position seen,
            Map<String, String> now,
            List<Buildable> above,
            List<String> events,
            Model model,
            BuildTarget target) {
        Map<String, String> outdated = new HashMap<>(seen.values());
        outdated.entrySet()
                .removeIf(entry -> entry.getKey().equals(OWN)
                        || entry.getKey().startsWith(REWOUND)
                        || entry.getKey().startsWith(AWAITED)
                        || entry.getValue().equals(now.get(entry.getKey())));
        Map<String, NodeLogic> earlier = new HashMap<>(store.read(outdated, target.bench()::query));
        earlier.replaceAll(
                (id, version) -> version.assumingSurroundingsOf(manifest.nodes().getOrDefault(id, model)));
        outdated.forEach((id, fingerprint) -> earlier.putIfAbsent(id, NodeLogic.unknown(fingerprint)));
        // The model may have had another name.
        Optional.ofNullable(earlier.remove(seen.get(OWN))).ifPresent(version -> earlier.put(model.id(), version));
        List<Column> stored = target.storedColumns();
        boolean reached = reaches(earlier, model, stored);
        List<String> names = new ArrayList<>();
        earlier.remove(model.id());
        List<Buildable> changed =
                above.stream().filter(node -> earlier.containsKey(node.id())).toList();
        if (reached && reaches(earlier, model, stored)) {
            // Each of a few changes is tried by itself, so that the message names only those that matter.
            List<Buildable> alone = changed.size() > MOST_NAMED
                    ? List.of()
                    : changed.stream()
                            .filter(node ->
                                    reaches(Map.of(node.id(), requireNonNull(earlier.get(node.id()))), model, stored))
                            .toList();
            (alone.isEmpty() ? changed : alone).forEach(node -> names.add(node.name()));
        }
        Stream<String> edits = names.isEmpty()
                ? Stream.empty()
                : Stream.of(names.stream().sorted().limit(MOST_NAMED).collect(joining(", ")) + " changed upstream");
        return new Found(
                new Position(now),
                !reached,
                Stream.concat(edits, events.stream().sorted().limit(MOST_NAMED)).collect(joining(" and ")));
    }

    private Optional<NodeLogic> current(String id) {
        return manifest.nodes().get(id) instanceof Buildable node
                        && !node.queries().isEmpty()
                ? Optional.of(NodeLogic.of(manifest, node))
                : Optional.empty();
    }

    /** Whether the model gave other rows while these nodes had their {@code earlier} versions. */
    private synchronized boolean reaches(Map<String, NodeLogic> earlier, Model model, List<Column> stored) {
        Set<String> touched = manifest.dag()
                .withDescendants(
                        earlier.keySet().stream()
                                .filter(manifest.nodes()::containsKey)
                                .toList(),
                        Integer.MAX_VALUE);
        var before = new LogicTracer(
                id -> Optional.ofNullable(earlier.get(id))
                        .map(old -> current(id)
                                .map(now ->
                                        now.respells(old) ? NodeLogic.unknown(old.fingerprint()) : old.alignedWith(now))
                                .orElse(old))
                        .or(() -> current(id)),
                id -> touched.contains(id) || earlier.containsKey(id) ? Optional.empty() : Optional.of(today.of(id)),
                Optional::of,
                LogicTracer.laterIds(manifest));
        return !today.of(model.id()).fillsAlike(before.of(model.id()), stored, model.describedColumns());
    }

    /** A model that was rebuilt before a change got to its inputs would pass for up to date. */
    private boolean hasArrived(Buildable changed, List<Buildable> above, Model model) {
        return history.isCurrent(changed)
                ? isPassedOn(changed, above, model, builtSince(changed))
                : selected.contains(changed.id()) && isPassedOn(changed, above, model, table -> false);
    }

    private Predicate<Buildable> builtAfter(String rewind) {
        return table -> history.lastSuccess(table.id())
                .filter(entry -> entry.started().isAfter(Instant.parse(rewind)))
                .isPresent();
    }

    /** Whether each table on the way from a node to the model is built in this run, or {@code wasBuiltSince}. */
    private boolean isPassedOn(Buildable from, List<Buildable> above, Model model, Predicate<Buildable> wasBuiltSince) {
        Set<String> below = manifest.dag().withDescendants(List.of(from.id()), Integer.MAX_VALUE);
        return above.stream()
                .filter(node -> below.contains(node.id())
                        && !node.id().equals(from.id())
                        && !node.id().equals(model.id()))
                .allMatch(node -> node.kind() == NodeKind.VIEW
                        || selected.contains(node.id())
                        || history.lastSuccessfulRun(node.id()) == 0
                        || wasBuiltSince.test(node));
    }

    private Predicate<Buildable> builtSince(Buildable changed) {
        return table -> history.lastSuccessfulRun(table.id()) >= history.lastSuccessfulRun(changed.id());
    }
}
