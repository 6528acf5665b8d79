package dev.sqlwarehouse.state;

import static java.util.stream.Collectors.toMap;

import dev.sqlwarehouse.engine.Session;
import dev.sqlwarehouse.engine.Step;
import dev.sqlwarehouse.manifest.StartStatement;
import java.util.List;

/** The statements of {@code on-run-start} that a warehouse last ran, so that a sandbox can tell whether its base has had one. */
public record StartRecord(Positions positions) {
    private static final String READER = "on-run-start";

    public void save(Session session, List<StartStatement> statements) {
        var ran = new Position(
                statements.stream().collect(toMap(StartStatement::digest, statement -> "ran", (one, other) -> one)));
        if (!ran.equals(positions.of(READER))) {
            positions.prepare(session);
            List<Step> steps = List.of(positions.move(READER, ran));
            session.publish(steps);
            positions.committed(steps);
        }
    }

    public boolean has(StartStatement statement) {
        return !positions.of(READER).get(statement.digest()).isEmpty();
    }
}
