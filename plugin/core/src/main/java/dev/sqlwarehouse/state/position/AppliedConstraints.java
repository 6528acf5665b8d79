package dev.sqlwarehouse.state.position;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.engine.catalog.Attachment;
import dev.sqlwarehouse.stored.Fields;
import java.util.Map;
import java.util.Optional;

/**
 * Holds the constraints that a table was last given.
 *
 * @param clauses each clause of ALTER TABLE that the engine enforces, by the attachment that it made
 * @param checked a digest of all declared constraints, once the whole table has been checked against them
 */
public record AppliedConstraints(Map<Attachment, String> clauses, Optional<String> checked) {
    private static final String CHECKED = "checked";
    public static final Codec<AppliedConstraints> CODEC =
            new Codec<>(AppliedConstraints::decode, AppliedConstraints::encode);
    public static final AppliedConstraints NONE = CODEC.decode("");

    private static AppliedConstraints decode(Fields fields) {
        Map<Attachment, String> clauses = fields.all().keySet().stream()
                .filter(name -> !name.equals(CHECKED))
                .collect(toMap(Attachment::parse, fields::text));
        return new AppliedConstraints(clauses, fields.optional(CHECKED));
    }

    private Fields encode() {
        Fields fields = new Fields().putIfPresent(CHECKED, checked);
        clauses.forEach((attachment, clause) -> fields.put(attachment.words(), clause));
        return fields;
    }
}
