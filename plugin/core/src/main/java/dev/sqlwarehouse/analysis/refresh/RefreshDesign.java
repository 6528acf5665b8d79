package dev.sqlwarehouse.analysis.refresh;

import dev.sqlwarehouse.analysis.algebra.Clock;
import dev.sqlwarehouse.analysis.algebra.InputSizes;
import dev.sqlwarehouse.analysis.algebra.Operator;
import dev.sqlwarehouse.analysis.algebra.Slot;
import dev.sqlwarehouse.engine.dialect.Dialect;
import dev.sqlwarehouse.stored.StoredText;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Holds a bound query with all that its refresh needs: the columns in use, the auxiliary tables, and their keys. */
public final class RefreshDesign {
    private final Operator root;
    private final InputSizes sizes;
    private final RefreshOptions options;
    private final UsedSlots used;
    private final OperatorRules rules;
    private final AuxiliaryPlacement placement;
    private final List<Operator> auxiliary;

    /** Runs the passes that analyse a bound query, each of which reads the results of those before it. */
    private RefreshDesign(Operator root, InputSizes sizes, RefreshOptions options, Dialect dialect) {
        this.root = root;
        this.sizes = sizes;
        this.options = options;
        this.used = new UsedSlots(root);
        this.rules = new OperatorRules(root, used, sizes, options, dialect);
        this.placement = new AuxiliaryPlacement(root, rules, used, sizes, options, dialect);
        this.auxiliary = inRefreshOrder(root, placement);
    }

    public static RefreshDesign of(Operator root, InputSizes sizes, RefreshOptions options, Dialect dialect) {
        return new RefreshDesign(root, sizes, options, dialect);
    }

    private static List<Operator> inRefreshOrder(Operator root, AuxiliaryPlacement placement) {
        return root.bottomUp().stream()
                .flatMap(operator -> Stream.concat(
                        Stream.of(operator).filter(placement.stored::contains),
                        placement.digests.getOrDefault(operator, List.of()).stream()))
                .sorted(Comparator.comparing(operator -> !(operator instanceof Operator.Scan)))
                .toList();
    }

    public Operator root() {
        return root;
    }

    public InputSizes sizes() {
        return sizes;
    }

    public RefreshOptions options() {
        return options;
    }

    public UsedSlots used() {
        return used;
    }

    public OperatorRules rules() {
        return rules;
    }

    /** Returns the operators that have auxiliary tables: copies of inputs first, and each other after those that it reads. */
    public List<Operator> auxiliary() {
        return auxiliary;
    }

    /** Returns those that hold results of the query's own operators, and not copies or digests of its inputs. */
    public List<Operator> intermediateResults() {
        return auxiliary.stream()
                .filter(operator -> !(operator instanceof Operator.Scan || operator instanceof Operator.Digest))
                .toList();
    }

    public List<Clock> clocks() {
        return root.bottomUp().stream()
                .flatMap(operator -> operator.clocks().stream())
                .distinct()
                .toList();
    }

    public boolean hasAuxiliaryTable(Operator operator) {
        return placement.stored.contains(operator);
    }

    /** Returns the slot by which the table of the root or of another operator is recomputed in parts. */
    public Optional<Slot> keyOf(Operator stored) {
        return Optional.ofNullable(placement.keys.get(stored));
    }

    public Optional<Operator.Digest> digestOf(Operator operator, Slot key) {
        return placement.digests.getOrDefault(operator, List.of()).stream()
                .filter(digest -> digest.key().equals(key))
                .findFirst();
    }

    public boolean breaksTies(Operator window) {
        return placement.breakingTies.contains(window);
    }

    /** Returns whether computing it again from the same inputs gives the same rows. */
    public boolean isRepeatable(Operator operator) {
        return hasAuxiliaryTable(operator)
                || ((!(operator instanceof Operator.Window window) || !window.dependsOnTies() || breaksTies(window))
                        && rules.isDeterministic(operator)
                        && operator.children().stream().allMatch(this::isRepeatable));
    }

    /** Returns the inputs that computing it reads whole, and not through an intermediate result. */
    public Set<String> readsDirectly(Operator operator) {
        return operator.inputs(child -> hasAuxiliaryTable(child) && !(child instanceof Operator.Scan));
    }

    /** Returns whether a refresh reads an input only through its copy. */
    public boolean isCopied(String input) {
        return root.bottomUp().stream()
                .allMatch(operator -> operator instanceof Operator.Scan scan
                        ? !scan.inputId().equals(input) || hasAuxiliaryTable(operator)
                        : !(operator instanceof Operator.Opaque opaque
                                        && opaque.reads().contains(input))
                                && !(operator instanceof Operator.Apply apply
                                        && apply.equalities().isEmpty()
                                        && readsDirectly(apply).contains(input)));
    }

    /** Returns the text that stands for this design in a stored fingerprint. */
    public String storedText(Dialect dialect) {
        var sql = new OperatorSql(
                this,
                dialect,
                operator -> operator instanceof Operator.Scan scan
                        ? List.of(scan.inputId()
                                + StoredText.list(
                                        used.of(scan).stream().map(Slot::label).toList()))
                        : List.of(),
                (apply, rows) -> rows,
                Clock::name);
        return StoredText.list(Stream.concat(auxiliary.stream(), Stream.of(root))
                .map(operator -> sql.rows(operator)
                        + StoredText.optional(keyOf(operator).map(Slot::name))
                        + rules.addsUp(operator))
                .toList());
    }
}
