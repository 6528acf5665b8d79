package dev.sqlwarehouse.engine;

import dev.sqlwarehouse.api.Phase;
import dev.sqlwarehouse.diagnostic.WarehouseException;
import dev.sqlwarehouse.engine.lock.LockKeys;
import dev.sqlwarehouse.engine.lock.LockWait;
import dev.sqlwarehouse.engine.lock.RunLock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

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
    private volatile Cancellation.Registration registration = () -> {};

    private Database(Engine engine, ConnectionSettings settings, RunLock lock) {
        this.engine = engine;
        this.settings = settings;
        this.lock = lock;
    }

    public static Database forWriting(Engine engine, ConnectionSettings settings, RunLock.Claim claim) {
        return new Database(engine, settings, engine.lock(settings, claim)).cancellable();
    }

    public static Database forReading(Engine engine, ConnectionSettings settings) {
        return new Database(engine, settings.forReading(), () -> {}).cancellable();
    }

    private Database cancellable() {
        registration = settings.cancellation().onCancel(this::cancel);
        return this;
    }

    public <T> T withSession(Function<Session, T> work) {
        Session session = take();
        try {
            return work.apply(session);
        } finally {
            session.workFor(null);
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
            session.markAltered();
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

    /** Waits until no other run holds any of the keys, and holds them for the work. {@code what} names them for the log. */
    public <T> T holding(Session session, String what, LockKeys keys, Supplier<T> work) {
        return holding(session, new LockWait(settings, what), keys, work);
    }

    /** Runs short work that no two runs may do at once, such as creating a schema. */
    public <T> T inTurn(Session session, String what, Supplier<T> work) {
        return lock.needsTurns()
                ? holding(session, new LockWait(settings, what).brief(), LockKeys.writing(LockKeys.keyOf(what)), work)
                : work.get();
    }

    private <T> T holding(Session session, LockWait wait, LockKeys keys, Supplier<T> work) {
        Optional<String> holder = lock.tryHold(session, keys);
        if (holder.isPresent()) {
            session.during(Phase.WAIT, () -> {
                wait.pause(holder.get());
                wait.until(() -> {
                    session.failIfCancelled();
                    return lock.tryHold(session, keys);
                });
                return keys;
            });
        }
        return releasing(session, keys, work);
    }

    /** Holds the keys for the work, or leaves that undone if another run has one of them. */
    public <T> Optional<T> ifFree(Session session, LockKeys keys, Supplier<T> work) {
        return lock.tryHold(session, keys).isPresent() ? Optional.empty() : Optional.of(releasing(session, keys, work));
    }

    private <T> T releasing(Session session, LockKeys keys, Supplier<T> work) {
        try {
            return work.get();
        } finally {
            try {
                lock.release(session, keys);
            } catch (WarehouseException failure) {
                // The work has its own outcome. The keys end with the session, or at the latest with the run.
                session.retire();
            }
        }
    }

    public boolean isAlone() {
        return lock.isAlone();
    }

    public boolean excludesOthers() {
        return lock.excludesOthers();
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
        registration.close();
        open.forEach(Session::close);
        lock.close();
    }
}
