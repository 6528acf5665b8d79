package dev.sqlwarehouse.materialize.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlwarehouse.lineage.LogicTracer;
import dev.sqlwarehouse.manifest.Buildable;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Model;
import dev.sqlwarehouse.manifest.Node;
import dev.sqlwarehouse.manifest.NodeKind;
import dev.sqlwarehouse.sql.Column;
import dev.sqlwarehouse.state.BuiltLogic;
import dev.sqlwarehouse.state.NodeLogic;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.RunHistory;
import dev.sqlwarehouse.state.position.SeenLogic;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells a model which changes of logic have reached it since it last ran. Seeds and sources hold data and not logic, so
 * each stands for itself wherever it lies.
 */
public final class LogicChanges {
    private static final int MOST_NAMED = 5;

    /**
     * Says what has changed for one incremental model.
     *
     * @param seen the versions that the model reads now, to be given back next time
     * @param ownIsSame whether its own SQL gives what it gave, as after a change of layout
     * @param upstreamChange what has happened above it and reaches it, in words for a message
     */
    public record Found(SeenLogic seen, boolean ownIsSame, Optional<String> upstreamChange) {}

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

    public boolean isAsBuilt(Node node) {
        return history.isCurrent(node);
    }

    /** Returns whether a node is built from other logic in this run, or has been built at all since the reader last was. */
    public boolean mayHaveChangedUnder(Node node, Model reader) {
        return !isAsBuilt(node) || history.lastSuccessfulRun(node.id()) > history.lastSuccessfulRun(reader.id());
    }

    /** Returns the first of these config keys whose value is not the one that the model was last built with. */
    public Optional<String> changedKey(Model model, List<String> keys, StagingArea staging) {
        Map<String, String> now = NodeLogic.of(manifest, model).config();
        return history.lastSuccess(model.id())
                .map(run -> store.read(Map.of(model.id(), run.fingerprint()), staging::query)
                        .get(model.id()))
                .flatMap(before -> keys.stream()
                        .filter(key -> !Objects.equals(before.config().get(key), now.get(key)))
                        .findFirst());
    }

    public Found since(Optional<SeenLogic> seen, Model model, BuildTarget target) {
        return Optional.ofNullable(found.get(model.id())).orElseGet(() -> {
            Found now = compare(seen.map(this::respelled), model, target);
            found.put(model.id(), now);
            return now;
        });
    }

    /** An earlier release spelled the fingerprint of the same version another way. */
    private SeenLogic respelled(SeenLogic seen) {
        Map<String, String> fingerprints = new TreeMap<>(seen.fingerprints());
        fingerprints.replaceAll((id, stored) -> manifest.nodes().containsKey(id)
                        && manifest.node(id).info().definition().matches(stored)
                ? manifest.node(id).info().fingerprint()
                : stored);
        return new SeenLogic(seen.ownId(), fingerprints, seen.rewinds(), seen.awaited());
    }

    private Found compare(Optional<SeenLogic> last, Model model, BuildTarget target) {
        SeenLogic seen = last.orElse(new SeenLogic(model.id(), Map.of(), Map.of(), Set.of()));
        List<Buildable> above =
                manifest.stored(manifest.dag().withAncestors(List.of(model.id()), Integer.MAX_VALUE)).stream()
                        .filter(node -> !node.queries().isEmpty())
                        .toList();
        var now = new SeenLogic(model.id(), new TreeMap<>(), new TreeMap<>(), new TreeSet<>());
        List<String> events = new ArrayList<>();
        for (Buildable node : above) {
            String fingerprint = node.info().fingerprint();
            String before = seen.fingerprints().getOrDefault(node.id(), fingerprint);
            boolean arrived =
                    before.equals(fingerprint) || node.id().equals(model.id()) || hasArrived(node, above, model);
            now.fingerprints().put(node.id(), arrived ? fingerprint : before);

            Optional<Instant> heard = Optional.ofNullable(seen.rewinds().get(node.id()));
            Optional<Instant> news = positions
                    .lastRewind(node.id())
                    .get()
                    .filter(rewind -> !heard.equals(Optional.of(rewind))
                            && mayKeepRewoundRows(manifest, model, node)
                            && isPassedOn(node, above, model, builtAfter(rewind)));
            news.ifPresent(rewind -> events.add(node.name() + " was rewound"));
            news.or(() -> heard).ifPresent(rewind -> now.rewinds().put(node.id(), rewind));

            if (seen.awaited().contains(node.id())) {
                if (!holdsOldRows(node) && isPassedOn(node, above, model, builtSince(node))) {
                    events.add(node.name() + " was rebuilt");
                } else {
                    now.awaited().add(node.id());
                }
            }
        }
        Found changes = last.isEmpty() || seen.equals(now)
                ? new Found(now, false, Optional.empty())
                : trace(seen, now, above, events, model, target);
        if (last.isEmpty() || changes.upstreamChange().isPresent()) {
            // The change has only half arrived, and comes again when that table is rebuilt.
            above.stream()
                    .filter(node -> !node.id().equals(model.id()) && holdsOldRows(node))
                    .forEach(node -> now.awaited().add(node.id()));
        }
        return changes;
    }

    private boolean holdsOldRows(Buildable node) {
        return positions.ofIncremental(node.relation()).get().logic().holdsOldRows();
    }

    /** A stream delivers the rows that a rewind took away as deletes, so only what is read another way counts. */
    public static boolean mayKeepRewoundRows(Manifest manifest, Model model, Buildable snapshot) {
        Set<String> below = manifest.dag().withDescendants(List.of(snapshot.id()), Integer.MAX_VALUE);
        return model.streams().isEmpty()
                || model.incrementalQuery().sql().tablesRead().stream().anyMatch(below::contains);
    }

    private Found trace(
            SeenLogic seen,
            SeenLogic now,
            List<Buildable> above,
            List<String> events,
            Model model,
            BuildTarget target) {
        Map<String, String> outdated = new HashMap<>(seen.fingerprints());
        outdated.entrySet().removeAll(now.fingerprints().entrySet());
        Map<String, NodeLogic> earlier = new HashMap<>(store.read(outdated, target.staging()::query));
        earlier.replaceAll(
                (id, version) -> version.assumingSurroundingsOf(manifest.nodes().getOrDefault(id, model)));
        outdated.forEach((id, fingerprint) -> earlier.putIfAbsent(id, NodeLogic.unknown(fingerprint)));
        // The model may have had another name.
        Optional.ofNullable(earlier.remove(seen.ownId())).ifPresent(version -> earlier.put(model.id(), version));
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
                now,
                !reached,
                Stream.concat(edits, events.stream().sorted().limit(MOST_NAMED))
                        .reduce((one, other) -> one + " and " + other));
    }

    private Optional<NodeLogic> current(String id) {
        return manifest.nodes().get(id) instanceof Buildable node
                        && !node.queries().isEmpty()
                ? Optional.of(NodeLogic.of(manifest, node))
                : Optional.empty();
    }

    /** Returns whether the model gave other rows while these nodes had their {@code earlier} versions. */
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

    private Predicate<Buildable> builtAfter(Instant rewind) {
        return table -> history.lastSuccess(table.id())
                .filter(entry -> entry.started().isAfter(rewind))
                .isPresent();
    }

    /** Returns whether each table on the way from a node to the model is built in this run, or {@code wasBuiltSince}. */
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
        return table -> history.builtSince(table.id(), changed.id());
    }
}
