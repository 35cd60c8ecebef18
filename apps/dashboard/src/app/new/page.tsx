export { NewLoopScreen as default } from '../../new-loop/new-loop-screen.tsx';
