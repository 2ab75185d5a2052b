"""Prints the simulations a CPU-second of OpenSpiel's C++ MCTS on the empty Connect Four board, given those of one search."""

import importlib
import sys
import time

pyspiel = importlib.import_module("pyspiel")
simulations, searches = int(sys.argv[1]), 0
game = pyspiel.load_game("connect_four")
evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
bot = pyspiel.MCTSBot(game, evaluator, uct_c=2.0, max_simulations=simulations, max_memory_mb=1000, solve=False, seed=1, verbose=False)
start = time.process_time()
while time.process_time() - start < 2:
    bot.step(game.new_initial_state())
    searches += 1
sys.stdout.write(str(searches * simulations / (time.process_time() - start)))
