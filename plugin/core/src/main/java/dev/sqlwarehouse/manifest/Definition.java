package dev.sqlwarehouse.manifest;

import dev.sqlwarehouse.sql.Referent;
import dev.sqlwarehouse.sql.Sql;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Holds what makes a node build what it does, and the fingerprint by which a later run tells that it has changed. The
 * fingerprint is the same whichever schema the project builds in.
 */
public final class Definition {
    /** In a fingerprint, this leads the digest of the surroundings. Fingerprints from the first two releases lack both. */
    private static final String MARK = "-";

    private static final String PLAIN = MARK + "0";

    private final String schema;
    private final Optional<Sql> logic;
    private final List<Sql> parts;
    private final Sql addition;
    private final Surroundings surroundings;
    private final List<Sql> timeless;
    private final String fingerprint;

    /** The fingerprint of {@code logic} leads the first of the {@code parts}. The first release did not count the {@code addition}. */
    public Definition(String schema, Optional<Sql> logic, List<Sql> parts, Sql addition) {
        this(schema, logic, parts, addition, Surroundings.NONE, List.of());
    }

    private Definition(
            String schema,
            Optional<Sql> logic,
            List<Sql> parts,
            Sql addition,
            Surroundings surroundings,
            List<Sql> timeless) {
        this.surroundings = surroundings;
        this.timeless = timeless;
        this.addition = addition;
        this.schema = schema;
        this.logic = logic;
        this.parts = parts;
        Map<String, String> around = surroundings.described();
        this.fingerprint = digest(Sql::portableText, addition.portableText())
                + (around.isEmpty()
                        ? PLAIN
                        : MARK + Fingerprint.of(StoredText.map(around)).substring(0, 12));
    }

    public static Definition of(String schema, Sql... parts) {
        return new Definition(schema, Optional.empty(), List.of(parts), Sql.EMPTY);
    }

    public String fingerprint() {
        return fingerprint;
    }

    /** Returns whether a stored fingerprint is this definition's. */
    public boolean matches(String stored) {
        return coversSurroundings(stored)
                ? stored.equals(fingerprint)
                : surroundings.mayBeAssumed()
                        && (fingerprint.startsWith(stored + MARK)
                                || stored.equals(digest(this::asInTheFirstRelease, "")));
    }

    public static boolean coversSurroundings(String fingerprint) {
        return fingerprint.contains(MARK);
    }

    /** Returns the fingerprint as every release spells it where the surroundings are plain, for digests that are made of fingerprints. */
    public String shortFingerprint() {
        return fingerprint.endsWith(PLAIN)
                ? fingerprint.substring(0, fingerprint.length() - PLAIN.length())
                : fingerprint;
    }

    public Surroundings surroundings() {
        return surroundings;
    }

    /** Returns whether its SQL holds the run's instant, and so differs from run to run under one fingerprint. */
    public boolean isTimed() {
        return !timeless.isEmpty();
    }

    /** Returns the queries of a timed node as they are at one fixed instant, by which versions from different days can be compared. */
    public List<Sql> timelessQueries() {
        return timeless;
    }

    public Definition in(Surroundings others, List<Sql> timelessQueries) {
        return new Definition(schema, logic, parts, addition, others, timelessQueries);
    }

    // That release took the schema out of all text, and so also out of a column such as "analytics_id".
    private String asInTheFirstRelease(Sql sql) {
        String quoted = StoredText.name(schema);
        String open = quoted.substring(0, quoted.length() - 1);
        return sql.asWritten().replace(quoted + ".", "\"\".").replace(open + "_", "\"_");
    }

    public Definition rebind(Map<String, Referent> referentsById) {
        return new Definition(
                schema,
                logic.map(sql -> sql.rebind(referentsById)),
                parts.stream().map(sql -> sql.rebind(referentsById)).toList(),
                addition.rebind(referentsById),
                surroundings,
                timeless.stream().map(sql -> sql.rebind(referentsById)).toList());
    }

    private String digest(Function<Sql, String> text, String more) {
        String[] texts = parts.stream().map(text).toArray(String[]::new);
        texts[0] = logic.map(text).map(Fingerprint::of).orElse("") + texts[0] + more;
        return Fingerprint.of(texts);
    }

    public Definition with(Sql otherAddition) {
        return new Definition(schema, logic, parts, otherAddition, surroundings, timeless);
    }

    /** Returns the fingerprint of the SQL alone, which a seed lacks. */
    public String ofLogic() {
        return logic.map(Sql::portableText).map(Fingerprint::of).orElse("");
    }

    /** Returns the fingerprint of everything but the SQL. */
    public String ofSettings() {
        return Fingerprint.of(Stream.concat(parts.stream(), Stream.of(addition))
                .map(Sql::portableText)
                .toArray(String[]::new));
    }
}
