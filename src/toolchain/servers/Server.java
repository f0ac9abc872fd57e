import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;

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
    private static volatile boolean hasExited;

    // The program may close its streams, and the next run needs the descriptors.
    private static final InputStream STDIN = new FileInputStream(FileDescriptor.in) {
        @Override
        public void close() {}
    };
    private static final OutputStream STDOUT = new FileOutputStream(FileDescriptor.out) {
        @Override
        public void write(byte[] bytes, int start, int length) throws IOException {
            super.write(bytes, start, hasExited ? 0 : length);
        }

        @Override
        public void close() {}
    };

    private static final ThreadGroup THREADS = new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable error) {
            fail();
        }
    };

    private Server() {}

    private static void fail() {
        if (!hasExited) {
            hasFailed = true;
        }
    }

    /** Stands in for `System.exit`. Nothing counts that the program does afterwards, as in a `finally`. */
    public static final class Exit {
        private Exit() {}

        public static void exit(int status) {
            if (status != 0) {
                fail();
            }
            hasExited = true;
            throw new Error();
        }
    }

    /** Points a class file's references to `System.exit` at `Exit`, which is added to its constant pool. */
    private static byte[] withOwnExit(byte[] file) throws IOException {
        final int text = 1, type = 7, method = 10;
        // By its tag, the size of a constant that is no text. One of 9 bytes takes two places in the pool.
        final int[] sizes = {0, 0, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};
        ByteBuffer bytes = ByteBuffer.wrap(file);
        int count = bytes.getChar(8), end = 10;
        int[] starts = new int[count];
        String[] texts = new String[count];
        for (int place = 1; place < count; place++) {
            starts[place] = end;
            if (file[end] == text) {
                texts[place] = new String(file, end + 3, bytes.getChar(end + 1), StandardCharsets.ISO_8859_1);
                end += 3 + texts[place].length();
            } else {
                place += sizes[file[end]] / 9;
                end += sizes[file[end]];
            }
        }
        IntFunction<String> name = at -> texts[bytes.getChar(starts[bytes.getChar(at)] + 1)];
        for (int at : starts) {
            if (file[at] == method && name.apply(at + 1).equals("java/lang/System") && name.apply(at + 3).equals("exit")) {
                bytes.putChar(at + 1, (char) (count + 1));
            }
        }
        bytes.putChar(8, (char) (count + 2));
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(changed);
        out.write(file, 0, end);
        out.writeByte(text);
        out.writeUTF(Exit.class.getName());
        out.writeByte(type);
        out.writeShort(count);
        out.write(file, end, file.length - end);
        return changed.toByteArray();
    }

    private static final class Loader extends ClassLoader {
        private final String folder;

        Loader(String folder) {
            // Past the loader of this file, whose names the program may use too.
            super(Server.class.getClassLoader().getParent());
            this.folder = folder;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(Exit.class.getName())) {
                return Exit.class;
            }
            synchronized (CLASSES) {
                try {
                    if (!CLASSES.containsKey(name)) {
                        byte[] file = Files.readAllBytes(Paths.get(folder, name.replace('.', '/') + ".class"));
                        CLASSES.put(name, withOwnExit(file));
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
            requests.readInt(); // The JVM's other threads need the other cores, so it stays free to move.
            byte[] request = new byte[requests.readInt()];
            requests.readFully(request);
            String[] words = new String(request, StandardCharsets.UTF_8).split("\0", -1);
            run(new Loader(arguments[0]), arguments[1], Arrays.copyOf(words, words.length - 1));
        }
    }

    private static void run(Loader loader, String name, String[] arguments) throws IOException, InterruptedException {
        hasFailed = false;
        hasExited = false;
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
            fail();
        }
    }
}
