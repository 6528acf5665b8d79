package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Holds the constraints that a table was last given.
 *
 * @param clauses each clause of ALTER TABLE that the engine enforces, by the attachment that it made
 * @param checked a digest of all declared constraints, once the whole table has been checked against them
 */
public record AppliedConstraints(Map<String, String> clauses, Optional<String> checked) {
    private static final String CHECKED = "checked";
    public static final Codec<AppliedConstraints> CODEC = new Codec<>(
            AppliedConstraints::decode, applied -> new Fields(applied.clauses).putIfPresent(CHECKED, applied.checked));
    public static final AppliedConstraints NONE = CODEC.decode("");

    private static AppliedConstraints decode(Fields fields) {
        Map<String, String> clauses = new TreeMap<>(fields.all());
        clauses.remove(CHECKED);
        return new AppliedConstraints(clauses, fields.optional(CHECKED));
    }
}
