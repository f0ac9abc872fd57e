import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs a Java program many times in one JVM. Each run loads its classes anew, so no static field is left over.
 * The arguments are the folder of its classes, and its main class. exec/resident.rs gives the protocol.
 */
public final class Server {
    // No peak is given: a run has the heap that a fresh one has, and the judge watches the whole process.
    private static final byte[] DONE = {'d', 'o', 'n', 'e', 0, 0, 0, 0};
    private static final byte[] FAILED = {'f', 'a', 'i', 'l', 0, 0, 0, 0};
    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static volatile boolean hasFailed;

    // The program may close its streams, and the next run needs the descriptors.
    private static final InputStream STDIN = new FileInputStream(FileDescriptor.in) {
        @Override
        public void close() {}
    };
    private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out) {
        @Override
        public void close() {}
    };

    private static final ThreadGroup THREADS = new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable error) {
            hasFailed = true;
        }
    };

    private Server() {}

    private static final class Loader extends ClassLoader {
        private final String folder;

        Loader(String folder) {
            // Past the loader of this file, whose names the program may use too.
            super(Server.class.getClassLoader().getParent());
            this.folder = folder;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            synchronized (CLASSES) {
                try {
                    if (!CLASSES.containsKey(name)) {
                        CLASSES.put(name, Files.readAllBytes(Paths.get(folder, name.replace('.', '/') + ".class")));
                    }
                } catch (IOException error) {
                    throw new ClassNotFoundException(name, error);
                }
                return defineClass(name, CLASSES.get(name), 0, CLASSES.get(name).length);
            }
        }
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        DataInputStream requests = new DataInputStream(new FileInputStream(FileDescriptor.err));
        OutputStream replies = new FileOutputStream(FileDescriptor.err);
        while (true) {
            replies.write(hasFailed ? FAILED : DONE);
            byte[] request = new byte[requests.readInt()];
            requests.readFully(request);
            String[] words = new String(request, StandardCharsets.UTF_8).split("\0", -1);
            run(new Loader(arguments[0]), arguments[1], Arrays.copyOf(words, words.length - 1));
        }
    }

    private static void run(Loader loader, String name, String[] arguments) throws IOException, InterruptedException {
        hasFailed = false;
        // As the JVM makes them, so that what a program forgets to flush is lost here too.
        System.setIn(new BufferedInputStream(STDIN));
        System.setOut(new PrintStream(new BufferedOutputStream(STDOUT, 8192), true, "UTF-8"));
        System.setErr(new PrintStream(new ByteArrayOutputStream()));
        Thread main = new Thread(THREADS, () -> start(loader, name, arguments), "main");
        main.setContextClassLoader(loader);
        main.start();
        // A thread that never ends keeps the reply from coming, and the judge then starts the program afresh.
        for (Thread[] next = {main}; THREADS.enumerate(next) > 0; ) {
            next[0].join();
        }
    }

    private static void start(Loader loader, String name, String[] arguments) {
        try {
            java.lang.reflect.Method main = Class.forName(name, true, loader).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
        } catch (ReflectiveOperationException error) {
            hasFailed = true;
        }
    }
}
