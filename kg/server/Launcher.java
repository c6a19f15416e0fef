// After a change, compile it with the command in tests/kg/test_server.py. The bundled Java has no compiler.

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** Runs Neo4j, and shuts it down cleanly once a file is deleted. Windows has no signal that asks for that. */
public final class Launcher extends Thread {
    private static final long POLL_NANOSECONDS = 200_000_000;
    private final Path keepRunning = Path.of(System.getProperty("cuegraph.keepRunning")).toAbsolutePath();

    public static void main(String[] arguments) {
        Thread watcher = new Launcher();
        watcher.setDaemon(true);
        watcher.start();
        org.neo4j.server.CommunityEntryPoint.main(arguments);
    }

    @Override
    public void run() {
        while (!Files.notExists(keepRunning)) {
            LockSupport.parkNanos(POLL_NANOSECONDS);
        }
        // Neo4j's shutdown hook writes a checkpoint and closes the store.
        System.exit(0);
    }
}
