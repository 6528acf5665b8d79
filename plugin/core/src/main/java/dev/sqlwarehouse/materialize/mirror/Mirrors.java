package dev.sqlwarehouse.materialize.mirror;

import static java.util.stream.Collectors.toSet;

import dev.sqlwarehouse.diagnostic.Location;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.ingest.database.RemoteConnection;
import dev.sqlwarehouse.ingest.database.ReplicationSlot;
import dev.sqlwarehouse.manifest.Manifest;
import dev.sqlwarehouse.manifest.Pipe;
import dev.sqlwarehouse.project.pipe.DatabaseInput;
import dev.sqlwarehouse.project.pipe.DatabaseLogin;
import dev.sqlwarehouse.state.Positions;
import dev.sqlwarehouse.state.position.MirrorState;
import dev.sqlwarehouse.stored.Fingerprint;
import dev.sqlwarehouse.stored.StoredText;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Connects mirrors to their applications' databases, and looks after their replication slots.
 *
 * @param warehouse tells this warehouse from others that mirror the same table
 */
public record Mirrors(RemoteConnection.Access access, String project, String warehouse) {
    RemoteConnection connect(DatabaseLogin login) {
        return new RemoteConnection(login, access);
    }

    /** A warehouse that is deleted and made again comes to the same name, and so leaves no slot behind. */
    String slotOf(Pipe pipe, Positions positions) {
        String address = pipe.database().orElseThrow().login().address();
        return positions.ofMirror(pipe.relation()).get().slots().stream()
                .filter(slot -> slot.address().equals(address))
                .map(MirrorState.Slot::name)
                .findFirst()
                .orElseGet(() -> "warehouse_"
                        + Fingerprint.of(warehouse, address, StoredText.relation(pipe.relation()))
                                .substring(0, 16));
    }

    /** Returns the steps that record a pipe's slot. They go before it is made, so that no slot is ever unknown. */
    public List<Step> recordSlot(Pipe pipe, Positions positions) {
        if (!readsLog(pipe)) {
            return List.of();
        }
        DatabaseLogin login = pipe.database().orElseThrow().login();
        Positions.Entry<MirrorState> entry = positions.ofMirror(pipe.relation());
        var own =
                new MirrorState.Slot(project, login.address(), login.serverId(), login.user(), slotOf(pipe, positions));
        return entry.saveIfChanged(entry.get()
                .with(Stream.concat(
                                entry.get().slots().stream()
                                        .filter(slot -> !slot.address().equals(own.address())),
                                Stream.of(own))
                        .toList()));
    }

    /** Lets the application's server discard the log that the warehouse has committed. Returns a warning if that fails. */
    public List<String> acknowledge(Pipe pipe, Positions positions) {
        Optional<String> position =
                readsLog(pipe) ? positions.ofMirror(pipe.relation()).get().position() : Optional.empty();
        try {
            position.ifPresent(committed -> withSlot(pipe, positions, slot -> {
                slot.advance(committed);
                return committed;
            }));
            return List.of();
        } catch (WarehouseException failure) {
            return List.of("the slot holds its log back until the next run: "
                    + failure.problems().get(0).cause());
        }
    }

    /** Connects, and says what a pipe's slot holds back. */
    public String describe(Pipe pipe, Positions positions) {
        return withSlot(
                pipe,
                positions,
                slot -> pipe.database().orElseThrow().login()
                        + (readsLog(pipe) ? "; its slot " + slot.name() + " " + slot.describe() : ""));
    }

    private String withSlot(Pipe pipe, Positions positions, Function<ReplicationSlot, String> work) {
        try (RemoteConnection connection = connect(pipe.database().orElseThrow().login())) {
            return work.apply(new ReplicationSlot(connection, slotOf(pipe, positions)));
        }
    }

    /** Returns the slots that this project has made, and that none of its pipes reads any more. */
    public List<MirrorState.Slot> unused(Manifest manifest, Positions positions) {
        Set<List<String>> used = manifest.all(Pipe.class).stream()
                .filter(Mirrors::readsLog)
                .map(pipe -> List.of(pipe.database().orElseThrow().login().address(), slotOf(pipe, positions)))
                .collect(toSet());
        return positions.ofMirrors().stream()
                .flatMap(entry -> entry.get().slots().stream())
                .filter(slot -> slot.project().equals(project) && !used.contains(List.of(slot.address(), slot.name())))
                .toList();
    }

    /** Drops a slot and its publication, by the login of any pipe to that database. Returns the steps that forget it. */
    public List<Step> drop(MirrorState.Slot slot, Manifest manifest, Positions positions) {
        DatabaseLogin login = manifest.all(Pipe.class).stream()
                .flatMap(pipe -> pipe.database().stream())
                .map(DatabaseInput::login)
                .filter(known -> known.address().equals(slot.address()))
                .min(Comparator.comparing(known -> !known.user().equals(slot.user())))
                .orElseGet(() -> new DatabaseLogin(Location.NONE, slot.address(), slot.serverId(), slot.user(), ""));
        try (RemoteConnection connection = connect(login)) {
            new ReplicationSlot(connection, slot.name()).drop();
        }
        return positions.ofMirrors().stream()
                .flatMap(entry -> entry
                        .saveIfChanged(entry.get()
                                .with(entry.get().slots().stream()
                                        .filter(other -> !other.equals(slot))
                                        .toList()))
                        .stream())
                .toList();
    }

    private static boolean readsLog(Pipe pipe) {
        return pipe.database()
                .filter(input -> input.method() == DatabaseInput.Method.LOG)
                .isPresent();
    }
}
