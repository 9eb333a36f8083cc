// Called as `checker INPUT OUTPUT ANSWER`. Exit code 0 accepts the output, and 1 rejects it.
import java.io.File;
import java.util.Scanner;

public class Checker {
    // A condition that fails is a wrong answer.
    static void require(boolean condition, String message) {
        if (!condition) {
            System.err.println(message);
            System.exit(1);
        }
    }

    public static void main(String[] args) throws Exception {
        Scanner input = new Scanner(new File(args[0]));
        Scanner output = new Scanner(new File(args[1]));
        Scanner answer = new Scanner(new File(args[2]));

        // Replace this loop with the problem's own conditions.
        while (answer.hasNext()) {
            require(output.hasNext(), "the output ends too soon");
            String expected = answer.next(), got = output.next();
            require(got.equals(expected), "expected " + expected + ", got " + got);
        }
        require(!output.hasNext(), "the output goes on for too long");
    }
}
