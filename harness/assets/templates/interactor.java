// Called as `interactor INPUT`, and talks to the solution on stdin and stdout. Exit code 0 accepts,
// and 1 rejects.
import java.io.File;
import java.util.Scanner;

public class Interactor {
    // A condition that fails is a wrong answer.
    static void require(boolean condition, String message) {
        if (!condition) {
            System.err.println(message);
            System.exit(1);
        }
    }

    public static void main(String[] args) throws Exception {
        Scanner input = new Scanner(new File(args[0])), solution = new Scanner(System.in);

        // Replace this game, in which the solution guesses the input's number, with the problem's own.
        long secret = input.nextLong();
        for (int turn = 0; turn < 64; turn++) {
            require(solution.hasNextLong(), "expected a number");
            long guess = solution.nextLong();
            System.out.println(guess < secret ? "higher" : guess > secret ? "lower" : "correct");
            if (guess == secret) return;
        }
        require(false, "too many guesses");
    }
}
