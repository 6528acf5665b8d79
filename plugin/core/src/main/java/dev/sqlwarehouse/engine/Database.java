package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.diagnostic.WarehouseException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Holds the sessions of one run, opened as they are needed, and the lock that they work under. */
public final class Database implements AutoCloseable {
    private final Engine engine;
    private final ConnectionSettings settings;
    private final RunLock lock;
    private final Deque<Session> idle = new ArrayDeque<>();
    private final Set<Session> open = ConcurrentHashMap.newKeySet();
    private volatile Consumer<Session> setup = session -> {};
    private volatile boolean cancelled;
    private volatile boolean leftovers;

    private Database(Engine engine, ConnectionSettings settings, RunLock lock) {
        this.engine = engine;
        this.settings = settings;
        this.lock = lock;
    }

    public static Database forWriting(Engine engine, ConnectionSettings settings, RunLock.Claim claim) {
        return new Database(engine, settings, engine.lock(settings, claim));
    }

    public static Database forReading(Engine engine, ConnectionSettings settings) {
        return new Database(engine, settings.forReading(), () -> {});
    }

    public <T> T withSession(Function<Session, T> work) {
        Session session = take();
        try {
            return work.apply(session);
        } finally {
            giveBack(session);
        }
    }

    public void useSession(Consumer<Session> work) {
        withSession(session -> {
            work.accept(session);
            return session;
        });
    }

    /**
     * From now on each session has run these statements before it is lent. None may be in use meanwhile. A goal that builds nothing
     * is {@code lenient}, since it may lack the right or the tables for one, and then fails only the nodes that need it.
     */
    public void setUpSessions(List<String> statements, boolean lenient) {
        if (statements.isEmpty()) {
            return;
        }
        setup = session -> statements.forEach(statement -> {
            try {
                session.execute(statement);
            } catch (DatabaseException failure) {
                if (!lenient || failure.kind() != DatabaseException.Kind.REJECTED) {
                    throw failure;
                }
            }
        });
        closeIdle();
    }

    public boolean hasLeftovers() {
        return leftovers;
    }

    public void verifyLock() {
        lock.verify();
    }

    /** Stops all running statements. Safe to call from any thread. */
    public void cancel() {
        cancelled = true;
        open.forEach(Session::cancel);
    }

    /** Undoes {@link #cancel} once all work has stopped, so that the run can still be recorded. */
    public void resume() {
        if (cancelled) {
            closeIdle();
            cancelled = false;
        }
    }

    private Session take() {
        synchronized (idle) {
            if (!idle.isEmpty()) {
                return idle.pop();
            }
        }
        Session session = engine.connect(settings);
        open.add(session);
        try {
            lock.admit(session);
            setup.accept(session);
        } catch (WarehouseException refused) {
            open.remove(session);
            session.close();
            throw refused;
        }
        if (cancelled) {
            session.cancel();
        }
        return session;
    }

    private void giveBack(Session session) {
        synchronized (idle) {
            leftovers = leftovers || session.writer().hasLeftovers();
            if (session.isRetired()) {
                open.remove(session);
                session.close();
            } else {
                idle.push(session);
            }
            // What broke one connection has probably broken the idle ones too.
            if (session.isLost()) {
                closeIdle();
            }
        }
    }

    private void closeIdle() {
        synchronized (idle) {
            idle.forEach(open::remove);
            idle.forEach(Session::close);
            idle.clear();
        }
    }

    @Override
    public void close() {
        open.forEach(Session::close);
        lock.close();
    }
}
