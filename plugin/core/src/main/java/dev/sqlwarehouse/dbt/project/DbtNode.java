package dev.sqlwarehouse.dbt.project;

import dev.sqlwarehouse.compile.render.Draft;
import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.manifest.artifact.Entry;
import dev.sqlwarehouse.project.value.Mapping;
import dev.sqlwarehouse.project.value.Value;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Represents a model, seed, snapshot or singular test of a dbt project, with its config as dbt has it. */
public final class DbtNode {
    /** Says which version of a {@code model} a node is. */
    public record Version(String model, String number, String latest) {
        static final Comparator<String> ORDER =
                (one, other) -> Stream.of(one, other).allMatch(Version::isNumber)
                        ? new BigDecimal(one).compareTo(new BigDecimal(other))
                        : one.compareTo(other);

        public static boolean isNumber(String number) {
            return number.matches("\\d{1,9}(\\.\\d+)?");
        }

        /** Returns the word by which the selector {@code version:} knows it. */
        public String standing() {
            int order = ORDER.compare(number, latest);
            return order == 0 ? "latest" : order < 0 ? "old" : "prerelease";
        }
    }

    private final DbtPackage home;
    private final Optional<Version> version;
    private volatile Draft draft;
    private final List<String> fqn;
    private final Optional<PropertyFile.Described> described;
    private final Mapping inherited;
    private final Mapping overrides;
    private volatile Mapping config;
    private volatile boolean settled;

    /** {@code inherited} lies beneath what its template sets, and {@code overrides} above. */
    DbtNode(
            DbtPackage home,
            List<String> fqn,
            Optional<Version> version,
            Optional<PropertyFile.Described> described,
            Mapping inherited,
            Mapping overrides,
            Function<Mapping, Draft> draft) {
        this.version = version;
        this.home = home;
        this.fqn = fqn;
        this.described = described;
        this.inherited = inherited;
        this.overrides = overrides;
        this.config = DbtConfig.layer(inherited, overrides);
        this.draft = draft.apply(config);
    }

    public DbtPackage home() {
        return home;
    }

    public Draft draft() {
        return draft;
    }

    public Optional<Version> version() {
        return version;
    }

    public List<String> fqn() {
        return fqn;
    }

    /** Returns dbt's word for it. A function stands among the models here. */
    public String type() {
        return home.definesFunction(draft.path().path())
                ? "function"
                : draft.section().noun();
    }

    /** Returns its entry in YAML, which is empty if it has none. */
    public Mapping properties() {
        return described.map(PropertyFile.Described::entry).orElse(Mapping.empty(Location.NONE));
    }

    public String uniqueId() {
        return type() + "." + home.name() + "."
                + version.map(own -> own.model() + ".v" + own.number()).orElse(draft.name());
    }

    /** Describes it as far as is known before it has a place and parents. */
    public Entry describe(Mapping with) {
        Entry entry = DbtEntries.of(
                        type(),
                        version.map(Version::model).orElse(draft.name()),
                        new DbtEntries.Origin(home, draft.path().path(), fqn),
                        properties(),
                        with)
                .put("unique_id", uniqueId())
                .put("alias", with.text("alias").orElse(draft.name()))
                .put("patch_path", described.map(PropertyFile.Described::patchPath));
        draft.file()
                .ifPresent(file -> DbtEntries.withCode(entry, file.text())
                        .put("language", file.path().endsWith(".py") ? "python" : "sql"));
        version.ifPresent(own -> entry.put("version", Value.Scalar.inferred(Location.NONE, own.number()))
                .put("latest_version", Value.Scalar.inferred(Location.NONE, own.latest())));
        return entry;
    }

    /** Returns its config as it was last settled. */
    public Mapping config() {
        return config;
    }

    /** As in dbt, only a Jinja template's first rendering sets config. */
    public void configureOnce(Mapping own) {
        if (!settled) {
            settled = true;
            configure(own);
        }
    }

    /** Settles its config with what its template has set. */
    public Mapping configure(Mapping own) {
        config = DbtConfig.layer(DbtConfig.layer(inherited, own), overrides);
        return config;
    }

    /** Forgets what its former text had set. */
    public void reopen(Draft edited) {
        draft = edited;
        config = DbtConfig.layer(inherited, overrides);
        settled = false;
    }
}
