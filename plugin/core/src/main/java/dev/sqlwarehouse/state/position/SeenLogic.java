package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Holds the versions of its own and its ancestors' logic that an incremental model has read. All keys are node ids.
 *
 * @param ownId the model's id then, which differs after a rename
 * @param rewinds the last rewind of each snapshot that has reached it
 * @param awaited the ancestors that still hold rows of old logic, and whose rebuild is a change that is yet to come
 */
public record SeenLogic(
        String ownId, Map<String, String> fingerprints, Map<String, Instant> rewinds, Set<String> awaited) {
    private static final String OWN = "own id";
    private static final String REWOUND = "rewound ";
    private static final String AWAITED = "awaited ";

    static Optional<SeenLogic> decode(Fields fields) {
        Map<String, String> fingerprints = new TreeMap<>(fields.all());
        fingerprints
                .keySet()
                .removeIf(name -> name.equals(OWN) || name.startsWith(REWOUND) || name.startsWith(AWAITED));
        Map<String, Instant> rewinds = new TreeMap<>();
        fields.under(REWOUND).forEach((id, instant) -> rewinds.put(id, Instant.parse(instant)));
        return fields.optional(OWN)
                .map(id -> new SeenLogic(
                        id, fingerprints, rewinds, fields.under(AWAITED).keySet()));
    }

    Fields encode() {
        Fields fields = new Fields(fingerprints).put(OWN, ownId);
        rewinds.forEach((id, instant) -> fields.put(REWOUND + id, DateTimeFormatter.ISO_INSTANT.format(instant)));
        awaited.forEach(id -> fields.put(AWAITED + id, true));
        return fields;
    }
}
