package dev.sqlwarehouse.state.position;

import dev.sqlwarehouse.stored.Fields;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Holds what a mirror remembers between runs.
 *
 * @param origin a fingerprint of the application's table, and of how it is copied
 * @param position the last value of the cursor, or the place in the log, up to which the mirror is complete
 * @param publication the version of the publication that the slot was made under
 * @param slots the replication slots that it has made or is about to, the latest last
 */
public record MirrorState(String origin, Optional<String> position, String publication, long rows, List<Slot> slots) {
    public static final Codec<MirrorState> CODEC = new Codec<>(MirrorState::decode, MirrorState::encode);

    /** Says where a slot is, so that it can be dropped once its pipe has gone. It holds no password. */
    public record Slot(String project, String address, Optional<String> serverId, String user, String name) {}

    public MirrorState with(List<Slot> others) {
        return new MirrorState(origin, position, publication, rows, others);
    }

    private static MirrorState decode(Fields fields) {
        List<Slot> slots = IntStream.iterate(0, index -> fields.flag("slot " + index), index -> index + 1)
                .mapToObj(index -> fields.nested("slot " + index))
                .map(slot -> new Slot(
                        slot.text("project"),
                        slot.text("address"),
                        slot.optional("server"),
                        slot.text("user"),
                        slot.text("name")))
                .toList();
        return new MirrorState(
                fields.text("origin"),
                fields.optional("position"),
                fields.text("publication"),
                fields.number("rows"),
                slots);
    }

    private Fields encode() {
        Fields fields = new Fields()
                .put("origin", origin)
                .putIfPresent("position", position)
                .put("publication", publication)
                .put("rows", rows);
        for (int index = 0; index < slots.size(); index++) {
            Slot slot = slots.get(index);
            fields.put(
                    "slot " + index,
                    new Fields()
                            .put("project", slot.project)
                            .put("address", slot.address)
                            .putIfPresent("server", slot.serverId)
                            .put("user", slot.user)
                            .put("name", slot.name));
        }
        return fields;
    }
}
